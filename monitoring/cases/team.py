"""Who may see a case."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from monitoring.accounts.models import User, officers
from monitoring.alerts import services as alerts
from monitoring.alerts.models import Rule
from monitoring.audit.log import Action, record
from monitoring.cases.models import Case, CaseQuerySet, Note, Recusal
from monitoring.cases.services import changing, log
from monitoring.core.errors import PortalError


def _admit(case: Case, member: User) -> None:
    if not officers().filter(pk=member.pk).exists() or case.recusals.filter(user=member).exists():
        raise PortalError(_("%(name)s cannot be a member of this case.") % {"name": member})
    case.members.add(member)
    alerts.grant_access(case.topic, member)


def _shut_out(case: Case, member: User) -> None:
    if member.pk == case.owner_id:
        raise PortalError(_("Hand the case to another owner first."))
    case.members.remove(member)
    alerts.withdraw_access(case.topic, member)


def _make_owner(case: Case, owner: User) -> None:
    _admit(case, owner)
    Case.objects.filter(pk=case.pk).update(owner=owner)


def add(case: Case, user: User, member: User) -> None:
    with changing(case, user):
        _admit(case, member)
        log(case, user, gettext_noop("Member added"), member)


def remove(case: Case, user: User, member: User) -> None:
    with changing(case, user) as locked:
        _shut_out(locked, member)
        log(case, user, gettext_noop("Member removed"), member)


def hand_over(case: Case, user: User, owner: User) -> None:
    with changing(case, user):
        _make_owner(case, owner)
        log(case, user, gettext_noop("Owner changed"), owner)


def recuse(case: Case, user: User, person: User, reason: str) -> None:
    """Bar someone from the case, member or not."""
    with changing(case, user) as locked:
        _shut_out(locked, person)
        Recusal.objects.get_or_create(case=case, user=person, defaults={"reason": reason, "recorded_by": user})
        log(case, user, gettext_noop("Recusal recorded"), f"{person} · {reason}")


def lift_recusal(case: Case, user: User, person: User, reason: str) -> None:
    """For one that was recorded by mistake. It makes nobody a member."""
    with changing(case, user) as locked:
        if user.pk != locked.owner_id:
            raise PortalError(_("Only the case's owner can lift a recusal."))
        case.recusals.filter(user=person).delete()
        log(case, user, gettext_noop("Recusal lifted"), f"{person} · {reason}")


def orphans(admin: User) -> CaseQuerySet:
    """The cases that nobody can open any more, less those from which this admin is recused."""
    return Case.objects.exclude(members__in=officers()).exclude(recusals__user=admin)


@transaction.atomic
def recover(admin: User, pk: int, owner: User, reason: str) -> None:
    """Give such a case a new owner. Every manager is told, and the case's notes and the open log say so for good."""
    list(Case.objects.select_for_update().filter(pk=pk).values_list("pk"))
    if not admin.is_admin or not (case := orphans(admin).filter(pk=pk).first()):
        raise PortalError(_("Only a case that has no member left can be recovered."))
    _make_owner(case, owner)
    told = f"{admin} → {owner} · {reason}"
    note = Note.objects.create(case=case, user=admin, text=f"{_('Case recovered')}: {told}")
    log(case, admin, gettext_noop("Case recovered"), told)
    record(admin, Action.CHANGE, gettext_noop("Case recovered"), told)
    alerts.raise_alert(
        key=f"case-recovered:{note.pk}",
        rule=Rule.CASE,
        summary=gettext_lazy("An admin gave a new owner to a case that had no member left"),
        detail=told,
        link="",
        recipients=officers().exclude(pk__in=case.recusals.values("user")),
        topic=case.topic,
    )
