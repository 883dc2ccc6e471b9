"""A client of `skirmish lsp`, for the tests and the benchmark."""
import json
import re
import subprocess


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position_of(text, index):
    """In UTF-16 units, as the protocol counts unless both sides agree otherwise."""
    lines = re.split(r"\r\n|\r|\n", text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def index_of(text, position):
    start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le"))


def covered(text, range):
    return text[index_of(text, range["start"]):index_of(text, range["end"])]


def edited(text, edits):
    spans = [(index_of(text, edit["range"]["start"]), index_of(text, edit["range"]["end"]), edit["newText"])
             for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Refusal(Exception):
    """An error in answer to a request: its code and its message."""


class Client:
    """Files are named by their paths in `folder`. `texts` holds those that are open."""

    def __init__(self, program, folder, capabilities=None):
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder)
        self.folder, self.texts, self.published, self.asked, self.serial = folder, {}, {}, [], 0
        answer = self.request("initialize", rootUri=folder.as_uri(), capabilities=capabilities or {})
        self.offers = answer["capabilities"]
        self.notify("initialized")

    def finish(self):
        """Ends the session properly, and gives the exit status."""
        with self.process:
            if self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
        return self.process.returncode

    def send(self, message):
        self.process.stdin.write(framed(message))
        self.process.stdin.flush()

    def receive(self):
        header = self.process.stdout.readline()
        assert header.startswith(b"Content-Length: ") and self.process.stdout.readline() == b"\r\n", header
        message = json.loads(self.process.stdout.read(int(header.split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif "method" in message:
            self.asked.append(message)
            self.send({"id": message["id"], "result": None})
        return message

    def notify(self, method, **parameters):
        self.send({"method": method, "params": parameters})

    def request(self, method, **parameters):
        self.serial += 1
        self.send({"id": self.serial, "method": method, "params": parameters})
        while "method" in (message := self.receive()):
            pass
        assert message["id"] == self.serial, message
        if "error" in message:
            raise Refusal(message["error"]["code"], message["error"]["message"])
        return message["result"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def ask(self, method, name, **parameters):
        return self.request(f"textDocument/{method}", textDocument={"uri": self.uri(name)}, **parameters)

    def ask_at(self, method, name, marked, **parameters):
        """`marked` is a piece of the file's text with a `|` at the place."""
        text = self.texts[name]
        index = text.index(marked.replace("|", "")) + marked.index("|")
        return self.ask(method, name, position=position_of(text, index), **parameters)

    def open(self, name, text=None, language="skirmish"):
        self.texts[name] = (self.folder / name).read_text("utf-8") if text is None else text
        item = {"uri": self.uri(name), "languageId": language, "version": 0, "text": self.texts[name]}
        self.notify("textDocument/didOpen", textDocument=item)

    def replace(self, name, old, new):
        text = self.texts[name]
        start = text.index(old)
        self.texts[name] = text.replace(old, new, 1)
        self.serial += 1
        span = {"start": position_of(text, start), "end": position_of(text, start + len(old))}
        self.notify("textDocument/didChange", textDocument={"uri": self.uri(name), "version": self.serial},
                    contentChanges=[{"range": span, "text": new}])

    def close(self, name):
        del self.texts[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def diagnostics(self, name):
        """The server publishes what is due before it answers a request."""
        self.ask("documentHighlight", "no such file", position={"line": 0, "character": 0})
        return self.published.get(self.uri(name), [])
