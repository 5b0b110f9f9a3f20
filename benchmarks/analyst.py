"""The peer: the script an analyst would write with pandas, jieba, TF-IDF and a linear SVM.

python benchmarks/analyst.py train POSTS LABELS MODEL | score POSTS MODEL | import POSTS MODEL DATABASE
"""

import pickle
import sqlite3
import sys
from pathlib import Path

import jieba
import pandas as pd


def read(path: str) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str) if path.endswith(".csv") else pd.read_json(path, lines=True, dtype=False)


def scored(posts: pd.DataFrame, model: str) -> pd.DataFrame:
    posts["words"] = [" ".join(jieba.cut(text)) for text in posts.text]
    posts["score"] = pickle.loads(Path(model).read_bytes()).decision_function(posts.words)
    posts["flagged"] = posts.score > 0
    return posts


def train(path: str, labels: str, model: str) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    posts, known = read(path), read(labels)
    relevant = posts.id.isin(known.id[known.label == 1])
    kept = relevant | (posts.index % 8 == 0)
    words = [" ".join(jieba.cut(text)) for text in posts.text[kept]]
    pipeline = make_pipeline(TfidfVectorizer(min_df=2), LinearSVC(class_weight="balanced"))
    Path(model).write_bytes(pickle.dumps(pipeline.fit(words, relevant[kept])))


def score(path: str, model: str) -> None:
    scored(read(path), model)[["id", "score", "flagged"]].to_json(sys.stdout, orient="records", lines=True)


def store(path: str, model: str, database: str) -> None:
    posts = scored(read(path).drop_duplicates(["id", "text"]), model)
    with sqlite3.connect(database) as connection:
        posts.to_sql("posts", connection, index=False)
        connection.execute("CREATE VIRTUAL TABLE search USING fts5(words, content='posts')")
        connection.execute("INSERT INTO search(search) VALUES ('rebuild')")


if __name__ == "__main__":
    {"train": train, "score": score, "import": store}[sys.argv[1]](*sys.argv[2:])
