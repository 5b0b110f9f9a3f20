"""Real data that lies beside the checkout, for the tests that can use it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data sets are not beside the checkout")
