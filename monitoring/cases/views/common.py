from collections.abc import Callable

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from monitoring.accounts.access import Request
from monitoring.audit import log
from monitoring.cases.models import Case
from monitoring.core.errors import PortalError


def open_case(request: Request, pk: int) -> Case:
    """To anyone but a member, a case does not exist."""
    return get_object_or_404(Case.objects.visible_to(request.user), pk=pk)


def saved(form: forms.BaseForm, store: Callable[[], object]) -> bool:
    """Store a valid form. A refusal is shown on the form, so that nothing typed is lost."""
    if form.is_valid():
        try:
            store()
            return True
        except PortalError as error:
            form.add_error(None, str(error))
    if form.is_bound:
        log.note_refusal()
    return False


def form_page(request: Request, case: Case | None, form: forms.BaseForm, title: object, **more: object) -> HttpResponse:
    return render(request, "cases/form.html", {"case": case, "form": form, "title": title, **more})
