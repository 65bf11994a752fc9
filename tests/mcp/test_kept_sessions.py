"""Sessions that outlast the server, with --keep-sessions."""

import subprocess

import pytest
from support import Conversation, Wire

BEGIN = """
numbers = (n * n for n in range(9))
next(numbers), next(numbers)
for path in ['/tmp/note', 'draft.txt']:
    with open(path, 'w') as file: file.write('kept')
"""


@pytest.mark.anyio
async def test_the_stdio_session_goes_on_after_a_restart(stdio, folder, tmp_path):
    flags = ("--review", folder, "--keep-sessions", tmp_path / "sessions")
    async with stdio(*flags) as client:
        await Conversation(client).value(BEGIN)
        before = await Conversation(client).call("pending_diff")
    async with stdio(*flags) as client:
        chat = Conversation(client)
        assert await chat.value("[next(numbers), open('/tmp/note').read()]") == [4, "kept"]
        assert (await chat.call("pending_diff"))["change_set"] == before["change_set"]
        await chat.run("", reset=True)
    async with stdio(*flags) as client:
        assert (await Conversation(client).run("numbers"))["error"]["kind"] == "NameError"


def test_a_handle_finds_its_session_after_a_kill(listen, folder, tmp_path):
    flags = ("--review", folder, "--keep-sessions", tmp_path / "sessions")
    server = listen(*flags)
    handle, other = (Wire(server.url).run(code)["session"] for code in [BEGIN, "numbers = iter([7])"])
    server.kill()
    server.wait()
    wire = Wire(listen(*flags).url)
    assert [wire.run("next(numbers)", session=it)["value"] for it in [handle, other, handle]] == [4, 7, 9]
    assert "no such session" in wire.run("1", session=handle[::-1])["error"]["message"]
    assert not any(handle in path.name for path in (tmp_path / "sessions").iterdir())


def test_a_displaced_session_leaves_no_file(listen, tmp_path):
    wire = Wire(listen("--max-sessions", "1", "--keep-sessions", tmp_path / "sessions").url)
    displaced, _ = (wire.run("n = 1")["session"] for _ in range(2))
    assert len(list((tmp_path / "sessions").glob("*.session"))) == 1
    assert "no such session" in wire.run("n", session=displaced)["error"]["message"]


def refusal(line):
    ended = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert ended.returncode == 2, ended
    return ended.stderr


def test_a_folder_that_code_could_read_is_refused(command, folder):
    assert "inside a mount" in refusal(command("--read", folder, "--keep-sessions", folder / "sessions"))


def test_a_damaged_file_is_named_and_left_alone(command, folder):
    (folder / "stdio.session").write_bytes(b"notes")
    assert "stdio.session" in refusal(command("--keep-sessions", folder))
    assert (folder / "stdio.session").read_bytes() == b"notes"


def test_two_servers_do_not_share_the_stdio_session(command, start, folder):
    start("--keep-sessions", folder)
    assert "in use by another fuelbox" in refusal(command("--keep-sessions", folder))
