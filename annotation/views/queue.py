"""The labelling page. It holds a few posts ahead, and sends each answer while the next is being read."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation import preferences
from annotation.forms import HandForm
from annotation.labelling import queue
from annotation.models import Label, Value
from monitoring.accounts.access import EVERYONE, Request, allow
from monitoring.accounts.models import User
from monitoring.core.errors import PortalError
from monitoring.core.times import start_of
from monitoring.posts.models import Post
from monitoring.ui.forms import valid


@allow(EVERYONE)
def page(request: Request) -> HttpResponse:
    return render(request, "annotation/queue.html", {"tab": "queue", "preferences": preferences.current()})


def _act(user: User, post: int | None, value: str, undo: int | None) -> Label | None:
    """A post that was deleted or restricted since it was handed out is passed over."""
    if undo and (label := Label.objects.visible_to(user).filter(pk=undo).first()):
        queue.take_back(label, user)
    if post and (found := Post.objects.visible_to(user).filter(pk=post).first()):
        return queue.answer(found, value, user)
    return None


@allow(EVERYONE)
@require_POST
def hand(request: Request) -> HttpResponse:
    try:
        label = _act(request.user, **valid(HandForm(request.POST)))
    except PortalError as error:
        return JsonResponse({"error": str(error)}, status=400)
    show_score = preferences.current()["show_scores"]
    posts = [
        {"id": post.pk, "html": render_to_string("annotation/post.html", {"post": post, "show_score": show_score})}
        for post in (handout.post for handout in queue.hand(request.user))
    ]
    own = Label.objects.standing().opinions().filter(user=request.user)
    today = own.filter(created_at__gte=start_of(timezone.localdate()))
    counts = {"today": today.count(), "found": today.filter(value=Value.RELEVANT).count()}
    return JsonResponse({"label": label and label.pk, "hand": posts, **counts})
