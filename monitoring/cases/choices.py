"""The terms of 《科研失信行为调查处理规则》 (2022). Article numbers refer to it."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Origin(models.TextChoices):
    REPORT = "report", _("A complaint")
    MEDIA = "media", _("Media or the internet")
    REFERRED = "referred", _("Referred by another body")
    OWN = "own", _("Found by the office")


class State(models.TextChoices):
    LEAD = "lead", _("Lead")
    ACCEPTED = "accepted", _("Lead accepted")
    REFUSED = "refused", _("Lead refused")
    FORWARDED = "forwarded", _("Lead forwarded")
    INQUIRY = "inquiry", _("Under inquiry")
    DECIDED = "decided", _("Decided")
    CLEARED = "cleared", _("Cleared")
    APPEAL = "appeal", _("Under appeal")
    CLOSED = "closed", _("Case closed")


FINISHED = (State.REFUSED, State.FORWARDED, State.CLOSED)


class Act(models.TextChoices):
    """The kinds of step, in their usual order."""

    ACCEPT = "accept", _("Acceptance")
    REFUSE = "refuse", _("Refusal")
    FORWARD = "forward", _("Forwarding")
    INQUIRE = "inquire", _("Start of the inquiry")
    SUSPEND = "suspend", _("Suspension")
    RESUME = "resume", _("Resumption")
    EXTEND = "extend", _("Extension")
    REPORT = "report", _("Inquiry report")
    INFORM = "inform", _("Other bodies informed")
    NOTICE = "notice", _("Notice to the accused")
    DECIDE = "decide", _("Case decision")
    CLEAR = "clear", _("Clearance")
    SERVE = "serve", _("Decision served")
    REPORT_UP = "report_up", _("Reported to the superior")
    APPEAL = "appeal", _("Appeal received")
    APPEAL_ACCEPT = "appeal_accept", _("Appeal accepted")
    APPEAL_REFUSE = "appeal_refuse", _("Appeal refused")
    UPHOLD = "uphold", _("Upheld on appeal")
    CLOSE = "close", _("Closing")


class Outcome(models.TextChoices):
    PENDING = "pending", _("Not yet determined")
    MISCONDUCT = "misconduct", _("Misconduct established")
    IRREGULAR = "irregular", _("Irregular, but not misconduct")
    UNFOUNDED = "unfounded", _("No misconduct found")


ADVERSE = (Outcome.MISCONDUCT, Outcome.IRREGULAR)


class Sanction(models.IntegerChoices):
    """The measures of Art. 29, by their numbers there."""

    TALK = 1, _("① Admonitory talk")
    PUBLIC_NOTICE = 2, _("② Public notice within a set circle")
    FUNDING_SUSPENDED = 3, _("③ Funded work suspended for correction")
    FUNDING_ENDED = 4, _("④ Funded work ended and money recovered")
    FUNDING_BAN = 5, _("⑤ Timed ban from funded work")
    HONOURS_REVOKED = 6, _("⑥ Awards, honours and titles revoked")
    AWARDS_BAN = 7, _("⑦ Timed ban on applying for awards or promotion")
    STATUS_LOST = 8, _("⑧ Loss of academic status or committee seats")
    REVIEWING_BAN = 9, _("⑨ Timed ban on nominating, being nominated or reviewing")
    INTAKE_CUT = 10, _("⑩ Graduate intake cut or paused, or supervisor status lost")
    DEGREE_DEFERRED = 11, _("⑪ Degree deferred")
    DEGREE_REVOKED = 12, _("⑫ Degree refused or revoked")
    DATABASE = 13, _("⑬ Entry in the serious-misconduct database")
    OTHER = 14, _("⑭ Other measure")


TIMED = (Sanction.FUNDING_BAN, Sanction.AWARDS_BAN, Sanction.REVIEWING_BAN)
NEED_DATABASE = (*TIMED, Sanction.INTAKE_CUT)


class Unit(models.TextChoices):
    WORKING_DAYS = "working_days", _("working days")
    DAYS = "days", _("calendar days")
    MONTHS = "months", _("months")


class Period(models.TextChoices):
    ACCEPTANCE = "acceptance", _("Decide on acceptance")
    MEDIA_ACCEPTANCE = "media_acceptance", _("Decide on accepting a media lead")
    INQUIRY = "inquiry", _("Finish the inquiry and decide")
    INFORM = "inform", _("Inform the other bodies concerned")
    REPORT_UP = "report_up", _("Report the database entry upward")
    APPEAL = "appeal", _("Time allowed for an appeal")
    APPEAL_ACCEPTANCE = "appeal_acceptance", _("Decide on accepting the appeal")
    REVIEW = "review", _("Finish the re-examination")


class MediaStart(models.TextChoices):
    RECEIVED = "received", _("The day the office took in the lead")
    FOUND = "found", _("The day the portal found the event")
    PUBLISHED = "published", _("The day of the first post")
