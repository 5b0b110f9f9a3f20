from django.db import migrations

STATEMENTS = {
    "sqlite": ["CREATE VIRTUAL TABLE posts_search USING fts5(tokens, content='', tokenize='ascii', columnsize=0)"],
    "postgresql": [
        "CREATE TABLE posts_search (rowid bigint PRIMARY KEY, tokens text NOT NULL)",
        "CREATE INDEX posts_search_tokens ON posts_search USING gin (array_to_tsvector(string_to_array(tokens, ' ')))",
        # The order of the posts page. SQLite's plain index gives it already.
        "CREATE INDEX IF NOT EXISTS latest_posts ON posts_post (published_at NULLS FIRST, id)",
    ],
}


def create(apps, editor):
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps, editor):
    editor.execute("DROP TABLE posts_search")


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial")]
    operations = [migrations.RunPython(create, drop, hints={"schema": True})]
