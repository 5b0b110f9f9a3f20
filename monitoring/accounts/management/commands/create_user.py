import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.utils.translation import gettext as _

from monitoring.accounts import tokens
from monitoring.accounts.models import Role, User
from monitoring.core.commands import PortalCommand


class Command(PortalCommand):
    help = "Create an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")
        parser.add_argument("--token", action="store_true", help="print an API token")

    def handle(self, *args: Any, name: str, role: str, password_stdin: bool, token: bool, **options: Any) -> None:
        user = User(username=name, role=role)
        try:
            user.full_clean(exclude=["password"])
            if password_stdin or (sys.stdin.isatty() and not token):
                password = sys.stdin.readline().rstrip("\r\n") if password_stdin else getpass()
                validate_password(password, user)
                user.set_password(password)
            else:
                user.set_unusable_password()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        user.save()
        if user.has_usable_password():
            self.note(_("%(name)s can now sign in.") % {"name": user})
        else:
            self.note(_("%(name)s has no password yet; an admin can set one under Users.") % {"name": user})
        if token:
            self.stdout.write(tokens.issue(user, "create_user"))
