"""The methods and settings of `mlcore.classifiers`, with their names for users."""

from typing import Any

from django.utils.translation import gettext_lazy as _

_METHODS = {
    "starter": (_("Starter model"), _("Shipped with the portal. It has learnt nothing from your labels.")),
    "cascade": (_("Default model"), _("Keeps what the starter knows, and adds what your labels teach.")),
    "doc2vec-textcnn": ("Doc2vec + SMOTE + TextCNN", _("A convolutional network over oversampled document vectors.")),
    "doc2vec-bayes": (_("Doc2vec + naive Bayes"), _("A baseline over oversampled document vectors.")),
    "doc2vec-svm": ("Doc2vec + SVM", _("A baseline over oversampled document vectors.")),
    "doc2vec-logistic": (_("Doc2vec + logistic regression"), _("A baseline over oversampled document vectors.")),
    "textcnn": (_("TextCNN over words"), _("A convolutional network over word vectors.")),
    "topic-pu": (
        _("Topic-enhanced PU"),
        _("A BiLSTM with topics, trained in rounds on positive and unlabelled posts."),
    ),
    "no-topic-pu": (_("PU without topics"), _("The topic-enhanced method with its topics left out.")),
    "nnpu": ("nnPU", _("A network that allows for relevant posts among the unlabelled.")),
    "bagging-pu": ("Bagging PU", _("Many small models, each on another draw of unlabelled posts.")),
    "neonet": ("NeoNet", _("A graph of the words in relevant posts, which you can look at.")),
    "encoder": (_("Default model with an encoder"), _("A language model takes a second look at the top-scored posts.")),
}
_SETTINGS = {
    "from_scratch": (
        _("Start from scratch"),
        _("Forget the starter. Usually much worse, unless you have many labels."),
    ),
    "seed": (_("Random seed"), ""),
    "epochs": (_("Passes over the data"), ""),
    "ratio": (_("Negatives for each positive after SMOTE"), ""),
    "dimensions": (_("Vector dimensions"), ""),
    "max_unlabelled": (_("Most unlabelled posts to use"), ""),
    "topics": (_("Number of topics"), ""),
    "rounds": (_("Most rounds"), ""),
    "prior": (_("Share of unlabelled posts that are relevant"), _("0 leaves it to be chosen from the data.")),
    "bags": (_("Number of small models"), ""),
    "rule": (_("Rank posts by"), ""),
    "min_support": (_("Minimum support"), _("0 leaves it to be chosen from the data.")),
    "min_confidence": (_("Minimum confidence"), _("0 leaves it to be chosen from the data.")),
    "bigrams": (_("Word pairs in the graph"), ""),
    "centrality": (_("Centrality for pruning"), ""),
    "prune": (_("Share of words to prune"), ""),
    "model": (_("Encoder"), _("A folder on the server, or a model's name at Hugging Face.")),
    "allow_download": (_("Download the encoder if it is missing"), _("About 400 MB. No post leaves this machine.")),
    "top_share": (_("Share of posts that it re-ranks"), ""),
    "layers": (_("Layers to fine-tune"), ""),
}
_CHOICES = {
    "confidence": _("Confidence (share of word pairs)"),
    "support": _("Support (number of word pairs)"),
    "degree": _("Degree centrality"),
    "betweenness": _("Betweenness centrality"),
    "closeness": _("Closeness centrality"),
}


def method(name: str) -> tuple[Any, Any]:
    """Its title, and a sentence about it."""
    return _METHODS.get(name, (name, ""))


def setting(name: str) -> tuple[Any, Any]:
    """Its label, and help."""
    return _SETTINGS.get(name, (name, ""))


def choice(value: Any) -> Any:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return _CHOICES.get(value, value)
