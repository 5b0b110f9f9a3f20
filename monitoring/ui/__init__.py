"""Parts that pages share: forms, paging, charts and template tags."""
