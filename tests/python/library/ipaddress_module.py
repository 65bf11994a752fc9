from ipaddress import IPv4Address, collapse_addresses, ip_address, ip_network


def show(function, *args):
    try:
        print(repr(function(*args)))
    except (ValueError, TypeError) as error:
        print(type(error).__name__, error)


KINDS = "private global loopback link_local multicast reserved unspecified".split()
for text in """10.1.2.3 8.8.8.8 100.64.0.1 172.32.0.1 192.0.0.9 127.0.0.1 224.0.0.1 255.255.255.255 0.0.0.0 :: ::1 fe80::1 ff02::1
2001:DB8:0:0:1:0:0:1 2001:20::1 2606:4700:0:1:1:1:1:0 1:0:0:2:0:0:0:3 ::ffff:10.0.0.1 ::1.2.3.4 1::""".split():
    address = ip_address(text)
    print(f"{address:>12s}", address.exploded, int(address), [kind for kind in KINDS if getattr(address, "is_" + kind)])
for value in ["1.2.3", "1.2.3.256", "01.2.3.4", "a.b.c.d", "1::2::3", "1:2:3:4::5:6:7:8", ":1", "12345::", 2**32, -1]:
    show(ip_address, value)
    show(IPv4Address, value)
for text in ["10.0.0.1/24", "10.0.0.0/33", "10.0.0.0/255.255.0.0", "10.0.0.0/0.0.0.255", "10.0.0.0/255.0.255.0"]:
    show(ip_network, text)
for text in ["192.168.1.77/29", "10.0.0.0/31", "8.8.8.8", "2001:db8::/126"]:
    net = ip_network(text, strict=False)
    print(net, net.netmask, net.hostmask, net[-1], net.num_addresses, net.is_private, *net.hosts(), *net.subnets(), net.supernet(2))
    print(ip_address("192.168.1.73") in net, net.overlaps(ip_network("10.0.0.0/8")), net.subnet_of(net.supernet()))
print(*collapse_addresses(map(ip_network, ["10.0.1.0/24", "10.0.0.128/25", "10.0.0.0/25", "10.0.0.7", "10.0.3.0/24"])))
print(*sorted(map(ip_address, ["10.0.0.10", "10.0.0.9"])), ip_address("10.0.0.255") + 1, ip_network("0.0.0.0/0").is_private)
show(sorted, [ip_address("::1"), ip_address("1.1.1.1")])
