"""Train the starter: `python -m mlcore.screening.train --data DIR [--until DATE] --output DIR`."""

import argparse
import json
from datetime import date
from pathlib import Path

from mlcore import store
from mlcore.screening import STARTER
from mlcore.screening.training.dataset import read_dataset
from mlcore.screening.training.starter import train_starter

ENCODER = "google-bert/bert-base-chinese"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train the starter screening model, and print out-of-fold figures.")
    parser.add_argument("--data", type=Path, required=True, help="the folder with stream/, posts/ and the public sets")
    parser.add_argument("--until", type=date.fromisoformat, default=date.max, help="the last day to train on")
    parser.add_argument("--output", type=Path, required=True, help=f"the folder to write {STARTER} to")
    parser.add_argument(
        "--encoder", default=ENCODER, help="the BERT model, or its folder, to take character vectors from"
    )
    options = parser.parse_args(arguments)
    dataset = read_dataset(options.data, options.until)
    model, rarity, figures = train_starter(dataset, options.encoder)
    header, arrays = model.dump()
    until = date.fromordinal(max(post.day for post in dataset.posts)).isoformat()
    store.save(options.output / STARTER, header | {"until": until, "figures": figures}, arrays | {"rarity": rarity})
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
