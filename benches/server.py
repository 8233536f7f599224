"""Just enough of an editor to put questions to the server."""

import json
import re
import subprocess
import time
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]


class Refused(Exception):
    """The server answered with an error."""


class Server:
    """Columns count bytes, and diagnostics are pulled."""

    def __init__(self, binary: Path, root: Path, settings: Json | None = None) -> None:
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        self.answered_at = 0.0
        # As in VS Code and Neovim, an action's edits are asked for when it is chosen.
        actions = {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}}
        features = {"diagnostic": {}, "codeAction": actions}
        capabilities = {"general": {"positionEncodings": ["utf-8"]}, "textDocument": features}
        start = {"rootUri": root.as_uri(), "capabilities": capabilities, "initializationOptions": settings}
        self.offered: Json = self.request("initialize", start)["capabilities"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method: str, params: Json) -> Any:
        assert self.process.stdout
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.answered_at = time.perf_counter()
            answer = json.loads(self.process.stdout.read(len(b"\r\n") + length))
            if "error" in answer:
                raise Refused(answer["error"]["message"])
            if "result" in answer:
                return answer["result"]

    def ask(self, method: str, path: Path, **params: Any) -> Any:
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": path.as_uri()}, **params})

    def open(self, path: Path, text: str) -> None:
        item = {"uri": path.as_uri(), "languageId": path.suffix[1:], "version": 0, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": item})

    def close(self, path: Path) -> None:
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})

    def edit(self, path: Path, span: Json, text: str) -> None:
        self.count += 1
        item = {"uri": path.as_uri(), "version": self.count}
        changes = [{"range": span, "text": text}]
        self.send(method="textDocument/didChange", params={"textDocument": item, "contentChanges": changes})

    def errors(self, path: Path) -> list[Json]:
        return [found for found in self.ask("diagnostic", path)["items"] if found["severity"] == 1]

    def megabytes(self) -> float:
        """Resident now. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def span(line: int, column: int, length: int = 0) -> Json:
    return {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
