"""An HTTP proxy that wants a password, and leads every request to one port on this machine: proxy.py PORT."""

import base64
import contextlib
import socket
import socketserver
import sys
import threading

CREDENTIALS = base64.b64encode(b"me:secret")
REFUSAL = (
    b"HTTP/1.1 407 Who is it\r\nProxy-Authenticate: Basic realm=test\r\n"
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)


def pass_on(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        head = b""
        while b"\r\n\r\n" not in head and (data := self.request.recv(65536)):
            head += data
        if CREDENTIALS not in head:
            return self.request.sendall(REFUSAL)
        print(head.split(b"\r\n")[0].decode(), flush=True)
        with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as server:
            if head.startswith(b"CONNECT"):
                self.request.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                server.sendall(head)
            threading.Thread(target=pass_on, args=(self.request, server), daemon=True).start()
            pass_on(server, self.request)


socketserver.ThreadingTCPServer.request_queue_size = 128
proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
print(f"listening on 127.0.0.1:{proxy.server_address[1]}", flush=True)
proxy.serve_forever()
