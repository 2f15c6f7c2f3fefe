"""The system calls that a test may not make, as a seccomp program.

Each holds memory that no process is charged for, reaches the keys of Tercet's own session, takes over another process
or core, or is a usual way into the kernel.
"""

import errno
import struct

_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""By the kernel's name for each, its number in seccomp."""
_REFUSED = {
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "sched_setaffinity": (203, 122),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}
"""The number of each, on each of the machines."""
_FIRST_X32_CALL = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_CALL, _MACHINE = 0, 4
_ALLOW, _REFUSE = (_RETURN, 0, 0, 0x7FFF0000), (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)


def seccomp_program(machine: str) -> bytes | None:
    """The compiled filter, or None for an unknown machine. A refused call looks like one that the kernel lacks."""
    if machine not in _MACHINES:
        return None
    column = list(_MACHINES).index(machine)
    # An instruction is its code, how many others to skip if it holds and if it does not, and its operand.
    program = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, _MACHINES[machine]), _REFUSE]
    program += [(_LOAD, 0, 0, _CALL), (_IF_AT_LEAST, 0, 1, _FIRST_X32_CALL), _REFUSE]
    for numbers in _REFUSED.values():
        program += [(_IF_EQUAL, 0, 1, numbers[column]), _REFUSE]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in [*program, _ALLOW])
