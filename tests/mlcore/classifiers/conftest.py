import pytest

from tests.mlcore.classifiers.planted import tiny_bert


@pytest.fixture(scope="session")
def bert_folder(tmp_path_factory):
    pytest.importorskip("transformers", reason="the encoder is an optional extra")
    return tiny_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On sets this small, threads spend their time waiting for each other."""
    import torch
    from threadpoolctl import threadpool_limits

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        yield
    torch.set_num_threads(threads)
