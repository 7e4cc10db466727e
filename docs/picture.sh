#!/bin/sh
# Runs ulc on a pseudo-terminal and draws what it printed as docs/terminal.svg.
cd "$(dirname "$0")/.." && ULC_WRITE_PICTURE=1 exec cargo test --test cli docs::the_picture
