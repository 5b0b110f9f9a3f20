from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from monitoring.accounts.access import EVERYONE, MANAGERS, Request, allow, back
from monitoring.jobs import registry, services
from monitoring.jobs.health import work_is_flowing
from monitoring.jobs.models import Chore, Job
from monitoring.ui.paging import page_of


@allow(MANAGERS)
def job_list(request: Request) -> HttpResponse:
    jobs = Job.objects.visible_to(request.user).select_related("created_by").order_by("-pk")
    known = registry.chores()
    chores = [(known[row.name].title, row) for row in Chore.objects.filter(name__in=list(known)).order_by("name")]
    return render(request, "jobs/list.html", {"page": page_of(request, jobs), "chores": chores})


@allow(EVERYONE)
def detail(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.visible_to(request.user), pk=pk)
    if isinstance(job.result, dict) and "url" in job.result:
        return redirect(job.result["url"])
    return render(request, "jobs/detail.html", {"job": job})


@allow(EVERYONE)
def status(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.visible_to(request.user), pk=pk)
    return JsonResponse({"finished": job.finished, "progress": job.progress, "worker": work_is_flowing()})


def _own_job(request: Request, pk: int) -> Job:
    """Only an admin steers other people's jobs."""
    jobs = Job.objects.all() if request.user.is_admin else Job.objects.filter(created_by=request.user)
    return get_object_or_404(jobs, pk=pk)


@allow(EVERYONE)
@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    services.cancel(_own_job(request, pk))
    return back(request)


@allow(EVERYONE)
@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    services.retry(_own_job(request, pk))
    return back(request)
