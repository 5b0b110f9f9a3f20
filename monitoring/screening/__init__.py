"""Model versions, and the scores and flags that the active one gives to posts."""
