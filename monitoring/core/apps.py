from django.apps import AppConfig

from monitoring.core.translations import compile_translations


class CoreConfig(AppConfig):
    name = "monitoring.core"

    def __init__(self, *args: object) -> None:
        # Before any model module is imported: the first translated string fixes the catalogue for the whole process.
        compile_translations()
        super().__init__(*args)  # type: ignore[arg-type]
