"""A plain HTTP client, which sends exactly what a test gives it."""

import http.client
import json
import socket
from contextlib import closing
from typing import NamedTuple

JSON = {"Content-Type": "application/json"}


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client(NamedTuple):
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method, path, body=None, headers=JSON):
        with closing(self.connect()) as connection:
            connection.request(method, path, body, headers)
            return answer(connection)

    def get(self, path, **headers):
        return self.send("GET", path, headers=headers)

    def post(self, path, **fields):
        return self.send("POST", path, json.dumps(fields))

    def announce(self, path, length):
        """A connection on which the headers are sent, and the body is not."""
        connection = self.connect()
        connection.request("POST", path, headers=JSON | {"Content-Length": str(length)})
        return connection

    def not_reading(self):
        """A socket that has asked for more than the system's buffers hold, and reads none of it."""
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.connect(("127.0.0.1", self.port))
        connection.sendall(b"GET /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000)
        return connection

    def metric(self, name):
        lines = self.get("/metrics").body.decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))


def answer(connection):
    with closing(connection):
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
