import subprocess
import time

from benchmarks import harness


def eventually(condition):
    deadline = time.monotonic() + harness.REPLY_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def manage(data_dir, *arguments, **variables):
    env = harness.environment(data_dir, **variables)
    return subprocess.run([*harness.MANAGE, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=300)


def complaint(finished):
    """The one line with which a command refused."""
    assert finished.returncode != 0
    (line,) = finished.stderr.splitlines()
    return line


def history(chat):
    """Every message of a conversation, read afresh. One more is sent, to know where the end is."""
    last = chat.send("cảm ơn")
    with chat.client.stream("GET", f"{chat.path}/events") as response:
        messages = []
        for name, data in harness.parse_events(response.iter_lines()):
            if name == "message" and last in data["answers"]:
                earlier = data["answers"][:-1]  # that were still waiting, and so became one turn with it
                messages += [data | {"answers": earlier, "in_reply_to": earlier[-1]}] if earlier else []
                return [message for message in messages if message["id"] != last]
            messages += [data] * (name == "message")
    raise AssertionError("the stream ended")
