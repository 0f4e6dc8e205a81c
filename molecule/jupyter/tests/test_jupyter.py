"""The role jupyter alone."""

STATUS = """
import http.client, sys
connection = http.client.HTTPConnection("127.0.0.1", 8888, timeout=120)
connection.request("GET", "/api/kernels", headers={"Authorization": "token " + sys.argv[1]})
print(connection.getresponse().status)
"""


def test_it_answers_only_with_the_token_which_only_root_reads(node):
    file = node.file("/etc/gpufleet/jupyter/token")
    tokens = ("wrong", file.content_string.strip().partition("=")[2])
    assert [node.check_output("python3 -c %s %s", STATUS, token) for token in tokens] == ["403", "200"]
    assert (file.user, file.mode) == ("root", 0o600)
