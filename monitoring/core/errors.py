class PortalError(Exception):
    """A refusal in one translated sentence, which pages, jobs, commands and the API show as it is."""
