"""The office's ledger (台账): read as offices keep it, and written so that it reads back."""
