"""Lets one process play many games in turn, as even a fork takes longer than a small game.

The sandbox invites it with a socket. `Spec::may_stay` there describes the messages.
"""

import _signal  # type: ignore[import-not-found, unused-ignore]
import _socket
import os
import stat
import sys
import time

from . import channel, drawn_random, streams
from .self_contained import Borrowed, borrowed_by

_INVITATION = 3
_ROOM_FOR_DESCRIPTORS = 256
# After a longer game the heap may be large, and a new process costs little by comparison.
_SHORT_GAME_SECONDS = 0.1


class Stay:
    def __init__(self, sandbox: _socket.socket, borrowed: Borrowed) -> None:
        self.sandbox = sandbox
        self.borrowed = borrowed
        self.recursion_limit = sys.getrecursionlimit()
        self.game_began = time.process_time()

    def until_next_game(self, status: int) -> bool:
        """Ends this game as an exit would, and waits for the next. False if the process should exit."""
        if time.process_time() - self.game_began > _SHORT_GAME_SECONDS or not self.borrowed.are_unchanged():
            return False
        _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)
        streams.flush()
        try:
            streams.close()
        except (ValueError, OSError):
            # The judge has taken a stream apart.
            return False
        vars(sys.modules["__main__"]).clear()
        channel.reset()
        drawn_random.reset()
        sys.setrecursionlimit(self.recursion_limit)
        self.sandbox.send(bytes([status]))
        os.kill(os.getpid(), _signal.SIGSTOP)
        # The descriptors that come with it take the lowest free numbers, which are 0, 1 and 2.
        self.sandbox.recvmsg(1, _ROOM_FOR_DESCRIPTORS)
        streams.renew()
        self.game_began = time.process_time()
        return True


def accept(path: str) -> "Stay | None":
    """`None` if there is no invitation, or if one game of the script could change the next."""
    try:
        if not stat.S_ISSOCK(os.fstat(_INVITATION).st_mode):
            return None
    except OSError:
        return None
    sandbox = _socket.socket(fileno=_INVITATION)
    borrowed = borrowed_by(channel.read_file(path), os.path.dirname(path))
    if borrowed is not None:
        return Stay(sandbox, borrowed)
    sandbox.send(b"never")
    sandbox.close()
    return None
