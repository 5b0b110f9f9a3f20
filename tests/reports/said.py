"""All the text of a report, wherever it may hide."""

import io
import json
import zipfile

from monitoring.reports import services


def text_of(report, **options):
    return json.dumps(services.document(report, **options).to_json(), ensure_ascii=False)


def parts_of(file):
    """Every part of a .docx by name, with those of its embedded workbooks."""
    parts = {}
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        for name in archive.namelist():
            if name.endswith(".xlsx"):
                parts |= {f"{name}/{inner}": text for inner, text in parts_of(archive.read(name)).items()}
            else:
                parts[name] = archive.read(name).decode()
    return parts
