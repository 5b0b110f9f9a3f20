import socket

from opinion_portal.management.commands.serve import address_for_others


def test_links_name_this_computer_once_the_portal_is_open_to_others():
    assert address_for_others("0.0.0.0", 8001) == f"http://{socket.gethostname()}:8001"
    assert address_for_others("127.0.0.1", 8001) is None
