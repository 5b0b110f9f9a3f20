"""The codes of `mlcore`, with their names for users."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    PLAGIARISM = "plagiarism", _("Plagiarism")
    FABRICATION = "fabrication", _("Fabrication")
    PAPER_TRADE = "paper_trade", _("Paper trade")
    FRAUDULENT_GAIN = "fraudulent_gain", _("Fraudulent gain")
    ETHICS = "ethics", _("Ethics approval")
    AUTHORSHIP = "authorship", _("Authorship")
    DUPLICATE_PUBLICATION = "duplicate_publication", _("Duplicate publication")
    OTHER = "other", _("Other misconduct")
    UNSPECIFIED = "unspecified", _("Kind not stated")


class Stage(models.TextChoices):
    """How far the posts say that a case has gone."""

    ALLEGATION = "allegation", _("Allegation")
    RESPONSE = "response", _("Response")
    INQUIRY = "inquiry", _("Inquiry")
    FINDING = "finding", _("Finding reported")
    CLEARED = "cleared", _("Clearance reported")


class PersonRole(models.TextChoices):
    ACCUSED = "accused", _("Subject of the allegation")
    ACCUSER = "accuser", _("Raised the allegation")
    REPORTER = "reporter", _("Journalist")
    MENTIONED = "mentioned", _("Mentioned")


class InstitutionRole(models.TextChoices):
    CONCERNED = "concerned", _("Institution concerned")
    MENTIONED = "mentioned", _("Mentioned")


class Level(models.IntegerChoices):
    """Public-opinion risk, in the order of `mlcore.risk.LEVELS`. It says nothing of guilt."""

    BLUE = 0, _("Blue")
    YELLOW = 1, _("Yellow")
    ORANGE = 2, _("Orange")
    RED = 3, _("Red")


class Emotion(models.TextChoices):
    ANGRY = "angry", _("Angry")
    HAPPY = "happy", _("Happy")
    SAD = "sad", _("Sad")
    FEAR = "fear", _("Afraid")
    SURPRISE = "surprise", _("Surprised")
    NEUTRAL = "neutral", _("Neutral")


class Status(models.TextChoices):
    NEW = "new", _("Needs review")
    CONFIRMED = "confirmed", _("Confirmed relevant")
    DISMISSED = "dismissed", _("Dismissed")


class Reason(models.TextChoices):
    OFF_TOPIC = "off_topic", _("Off-topic")
    NOT_OURS = "not_ours", _("Not ours")
    DUPLICATE = "duplicate", _("Duplicate")
    UNFOUNDED = "unfounded", _("Unfounded")
