"""A case's evidence as one zip, and the check that such a zip is what the portal gave out.

`manifest.json` and `SHA256SUMS` list every file's hash, and the audit log keeps the manifest's own.
"""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any

import orjson
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from monitoring.accounts.models import User
from monitoring.audit.log import Action, record
from monitoring.audit.models import Entry
from monitoring.cases import evidence
from monitoring.cases.models import Attachment, Case
from monitoring.core.errors import PortalError
from monitoring.exports.tables import csv_bytes

MANIFEST, SUMS = "manifest.json", "SHA256SUMS"
EXPORTED = gettext_noop("Evidence bundle")
_LARGEST_MANIFEST = 100 * 1024**2
_READABLE = ("published_at", "source", "url", "text", "reposts", "comments", "likes")


def _add(archive: zipfile.ZipFile, path: str, content: Iterable[bytes], expected: str = "") -> dict[str, Any]:
    digest, size = hashlib.sha256(), 0
    with archive.open(path, "w", force_zip64=True) as member:
        for block in content:
            digest.update(block)
            size += member.write(block)
    if expected and digest.hexdigest() != expected:
        raise PortalError(_("%(name)s no longer matches its hash. Ask an admin for a backup.") % {"name": path})
    return {"path": path, "size": size, "sha256": digest.hexdigest()}


def _attachment(archive: zipfile.ZipFile, attachment: Attachment) -> dict[str, Any]:
    name = re.sub(r"[^\w.\-（）]", "_", attachment.name)[-70:]
    with open_file(attachment) as file:
        return _add(archive, f"attachments/{attachment.pk}-{name}", file.chunks(), attachment.sha256)


def open_file(attachment: Attachment) -> Any:
    try:
        return attachment.file.open("rb")
    except FileNotFoundError:
        raise PortalError(_("%(name)s is missing. Ask an admin for a backup.") % {"name": attachment}) from None


def _sums(files: Iterable[dict[str, Any]], manifest: bytes) -> bytes:
    listed = [*files, {"path": MANIFEST, "sha256": hashlib.sha256(manifest).hexdigest()}]
    return "".join(f"{file['sha256']}  {file['path']}\n" for file in listed).encode()


def write(case: Case, user: User, file: IO[bytes]) -> None:
    """Sealed files are left out altogether. Of a restricted post only the hash is given."""
    hidden, files, withheld = evidence.restricted(case), [], []

    def rows() -> Iterator[list[Any]]:
        for number, item in enumerate(evidence.in_order(case).iterator(), 1):
            if item.fingerprint not in hidden:
                yield [number, *map(evidence.read(item).get, _READABLE), item.sha256]

    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, item in enumerate(evidence.in_order(case).iterator(), 1):
            path = f"posts/{number:05}.json"
            if item.fingerprint in hidden:
                withheld.append({"path": path, "sha256": item.sha256})
            else:
                files.append(_add(archive, path, [item.content.encode()], item.sha256))
        files.append(_add(archive, "posts.csv", csv_bytes(["number", *_READABLE, "sha256"], rows())))
        files += [_attachment(archive, each) for each in case.attachments.filter(sealed=False).order_by("pk")]
        about = {"format": 1, "case": case.reference, "exported_by": user.username, "at": timezone.localtime()}
        notice = _("Confidential. Posts are unverified allegations, not findings.")
        manifest = orjson.dumps(
            about | {"notice": notice, "files": files, "withheld": withheld}, option=orjson.OPT_INDENT_2
        )
        archive.writestr(MANIFEST, manifest)
        archive.writestr(SUMS, _sums(files, manifest))
    record(user, Action.EXPORT, EXPORTED, f"SHA-256 {hashlib.sha256(manifest).hexdigest()}", case=case.pk)


def _differing(archive: zipfile.ZipFile, manifest: bytes) -> Iterator[str]:
    files = orjson.loads(manifest)["files"]
    sums = _sums(files, manifest)
    files.append({"path": SUMS, "size": len(sums), "sha256": hashlib.sha256(sums).hexdigest()})
    unseen = {file["path"]: file for file in files}
    for member in archive.infolist():
        if member.is_dir() or member.filename == MANIFEST:
            continue
        listed = unseen.pop(member.filename, None)
        if not listed or listed["size"] != member.file_size:
            yield member.filename
            continue
        with archive.open(member) as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != listed["sha256"]:  # type: ignore[call-overload]
                yield member.filename
    yield from unseen


def verify(case: Case, file: IO[bytes]) -> Entry:
    """The log's entry for this bundle, if nothing in it was changed, added or taken out."""
    try:
        with zipfile.ZipFile(file) as archive:
            with archive.open(MANIFEST) as member:
                manifest = member.read(_LARGEST_MANIFEST)
            detail = f"SHA-256 {hashlib.sha256(manifest).hexdigest()}"
            if not (entry := Entry.objects.filter(case=case.pk, what=EXPORTED, detail=detail).first()):
                raise PortalError(_("The portal gave out no bundle with this manifest for this case."))
            if changed := next(_differing(archive, manifest), None):
                raise PortalError(_("The bundle was altered: %(name)s differs from its manifest.") % {"name": changed})
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise PortalError(_("This file is damaged, or is not an evidence bundle.")) from error
    return entry
