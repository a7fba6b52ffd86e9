"""The sending half of the WebSocket protocol."""

import base64
import contextlib
import hashlib
import json
import socket
import struct

clients = {}


def accept(handler, client_id):
    key = handler.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    handler.send_response(101)
    handler.send_header("Upgrade", "websocket")
    handler.send_header("Connection", "Upgrade")
    handler.send_header(
        "Sec-WebSocket-Accept", base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
    )
    handler.end_headers()
    clients[client_id] = handler.connection
    send(client_id, "status", {"status": {"exec_info": {"queue_remaining": 0}}, "sid": client_id})
    with contextlib.suppress(OSError):
        while handler.connection.recv(4096):
            pass
    handler.close_connection = True


def send_frame(client_id, payload, opcode=1):
    if len(payload) < 126:
        header = struct.pack("!BB", 0x80 | opcode, len(payload))
    elif len(payload) < 2**16:
        header = struct.pack("!BBH", 0x80 | opcode, 126, len(payload))
    else:
        header = struct.pack("!BBQ", 0x80 | opcode, 127, len(payload))
    with contextlib.suppress(KeyError, OSError):
        clients[client_id].sendall(header + payload)


def send(client_id, kind, data):
    send_frame(client_id, json.dumps({"type": kind, "data": data}).encode())


def drop(client_id):
    with contextlib.suppress(KeyError, OSError):
        clients.pop(client_id).shutdown(socket.SHUT_RDWR)
