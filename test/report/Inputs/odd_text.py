"""Writes a project, into the current folder, whose text would be markup if it were let."""

from pathlib import Path

NAME = b"<img src=x onerror=alert(1)>&amp;\"\xff.cu"
LINES = [
    b"\xef\xbb\xbf// </script><script>alert(1)</script> <!--<script> \"q\" &lt; \xff \x1b[0m",
    b"void run() { int *p; cudaMalloc(&p, 12);",
    b"\t/* \xf0\x9f\x99\x82 \xe2\x80\xae */ p[0] = 0; // </noscript></style>",
    b"  /*" + b"x" * 100_000 + b"*/ p[1] = 0;",
    b"  p[2] = 0; // NOLINT(host-*): <b>it is mapped</b>",
    b"}",
]

Path(NAME.decode(errors="surrogateescape")).write_bytes(b"\r\n".join(LINES))
Path("broken.cu").write_text("#error </script><img src=x onerror=alert(2)>\n")
