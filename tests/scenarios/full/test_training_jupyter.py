"""A real Jupyter server in real podman, started by the role. The tests follow one node, in the order written."""

import pytest
from lab import containers, examples
from lab.host import run
from lab.training import engine_images

PLAY = examples.of_role("jupyter")
# Starts a kernel and runs a cell over the WebSocket, as a browser does. Run where the server's own tornado is.
RUN_CELL = r"""
import asyncio, json, sys
from tornado import httpclient, websocket

async def main(token, code):
    url, headers = "://127.0.0.1:8888/api/kernels", {"Authorization": "token " + token}
    options = {"headers": headers, "request_timeout": 300}
    reply = await httpclient.AsyncHTTPClient().fetch("http" + url, method="POST", body="{}", **options)
    channels = "ws%s/%s/channels" % (url, json.loads(reply.body)["id"])
    socket = await websocket.websocket_connect(httpclient.HTTPRequest(channels, **options))
    header = {"msg_id": "1", "msg_type": "execute_request", "session": "s", "username": "u", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    socket.write_message(json.dumps(dict(request, content={"code": code, "silent": False})))
    for _ in range(100):
        message = json.loads(await asyncio.wait_for(socket.read_message(), 300))
        content = message["content"]
        if message["msg_type"] in ("stream", "error"):
            print(content.get("text") or content, end="")
        if message["parent_header"].get("msg_id") == "1" and content.get("execution_state") == "idle":
            return

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def first(lab):
    containers.publish(lab)
    options = engine_images.podman_node(engine_images.jupyter_image(), engine_images.JUPYTER_IMAGE)
    lab.node("a", gpus=["V100", "V100"], driver="580.178.04", **options)
    lab.vars.update(gpufleet_components=["jupyter"], jupyter_gpus=[1])
    played = lab.playbook(PLAY, args=["-vvv", "--diff"])
    assert played.rc == 0, played
    return played


def token_of(node):
    return node.read("/etc/gpufleet/jupyter/token").strip().partition("=")[2]


def container_of(node):
    return node.output("podman ps --quiet --filter name=gpufleet-jupyter")


def test_a_cell_runs_on_the_gpu_that_was_chosen(lab, first):
    node = lab.nodes["a"]
    # The stand-in toolkit gives a container its GPUs through this file, which the stand-in libcuda reads.
    cell = "open('/tf/notebooks/kept.txt', 'w').write('mine'); print(6 * 7, open('/run/labgpu/cuda').read())"
    said = node.run(f'podman exec -i gpufleet-jupyter python3 - {token_of(node)} "{cell}"', input=RUN_CELL)
    assert said.stdout.split()[0] == "42"
    assert [gpu["uuid"] in said.stdout for gpu in node.state["gpus"]] == [False, True]
    assert node.read("/srv/notebooks/kept.txt") == "mine"


def test_it_listens_on_loopback_and_its_token_is_in_no_log(lab, first):
    node, token = lab.nodes["a"], token_of(lab.nodes["a"])
    assert node.output("podman port gpufleet-jupyter") == "8888/tcp -> 127.0.0.1:8888"
    assert len(token) == 48 and node.output("stat -c %a /etc/gpufleet/jupyter/token") == "600"
    logs = node.output("journalctl --no-pager; ps -ef; cat /var/lib/gpufleet/ledger.json")
    assert "Jupyter Notebook" in logs and token not in logs + first.output
    assert f"ssh -N -L 8888:127.0.0.1:8888 {node.address}" in first.output
    assert "/srv/notebooks" not in node.read("/var/lib/gpufleet/ledger.json")


def test_the_modules_example_finds_the_server_as_it_wants_it(lab, first):
    running = container_of(lab.nodes["a"])
    played = lab.playbook(examples.needing("jupyter", "a"))
    assert played.rc == 0 and container_of(lab.nodes["a"]) == running, played


def test_new_settings_wait_for_consent_to_restart(lab, first):
    node = lab.nodes["a"]
    running = container_of(node)
    played = lab.playbook("site.yml", {"jupyter_port": 8899}, ["--skip-tags", "verify"])
    assert "jupyter-restart-needed" in played.findings("a", "warning"), played
    assert played.recap["a"]["changed"] == 0 and container_of(node) == running


def test_ssh_into_the_container_takes_keys_only(lab, first):
    node, token = lab.nodes["a"], "a-token-of-the-site-0123"
    key = lab.folder / "visitor"
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    wanted = {"jupyter_ssh_keys": [key.with_suffix(".pub").read_text()], "jupyter_allow_restart": True}
    played = lab.playbook(PLAY, dict(wanted, jupyter_token=token), ["-vvv", "--diff"])
    assert played.rc == 0 and token not in played.output and token_of(node) == token, played
    node.write("/root/visitor", key.read_text(), "600")
    ssh = "ssh -p 2222 -o BatchMode=yes -o StrictHostKeyChecking=no"
    assert node.output(f"{ssh} -i /root/visitor 127.0.0.1 ls -d /tf/notebooks") == "/tf/notebooks"
    assert "Permission denied (publickey)." in node.run(f"{ssh} 127.0.0.1 true", check=False).stderr
    assert lab.playbook(PLAY, dict(wanted, jupyter_token=token)).recap["a"]["changed"] == 0


def test_the_proof_of_an_image_without_tensorflow_fails(lab, first):
    played = lab.playbook("playbooks/verify.yml")
    assert "No module named 'tensorflow'" in " ".join(played.findings("a")["framework-check-failed"]["evidence"]), (
        played
    )
    assert {"name": "jupyter", "status": "passed"}.items() <= next(
        p for p in played.node("a")["proofs"] if p["name"] == "jupyter"
    ).items()


def test_uninstalling_ends_the_service_and_keeps_the_notebooks(lab, first):
    node = lab.nodes["a"]
    played = lab.playbook(
        "playbooks/uninstall.yml", {"gpufleet_allow_uninstall": True, "uninstall_components": "jupyter"}
    )
    assert played.rc == 0 and container_of(node) == "", played
    assert node.output("find /etc -path '*gpufleet*jupyter*'") == "" and node.read("/srv/notebooks/kept.txt") == "mine"
