"""Where a class finds this machine, read from its own interfaces. Nothing is sent to find out."""

import ipaddress
import re
import socket

import psutil

VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|u?tun|tap|wg|tailscale", re.IGNORECASE)


def local_addresses() -> list[str]:
    """The IPv4 addresses of the interfaces that are up, the likeliest first."""
    states = psutil.net_if_stats()
    found = [
        (name, ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    found.sort(key=lambda pair: (bool(VIRTUAL.match(pair[0])), not pair[1].is_private))
    return [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]
