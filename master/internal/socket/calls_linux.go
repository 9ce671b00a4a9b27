package socket

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Accept returns a waiting connection that never blocks, and its peer. If none waits, the error is EAGAIN.
func Accept(listener int) (fd int, peer netip.Addr, err error) {
	var (
		v6   unix.RawSockaddrInet6
		size = uint32(unix.SizeofSockaddrInet6)
		addr = unsafe.Pointer(&v6) //nolint:gosec // The kernel writes an address of either family here.
	)
	fd, err = result(unix.RawSyscall6(unix.SYS_ACCEPT4, uintptr(listener), uintptr(addr), uintptr(unsafe.Pointer(&size)), //nolint:gosec // And its size here.
		unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0, 0))
	if v6.Family == unix.AF_INET {
		return fd, netip.AddrFrom4((*unix.RawSockaddrInet4)(addr).Addr), err
	}
	return fd, netip.AddrFrom16(v6.Addr).Unmap(), err
}

// Receive reads what has arrived. If nothing has, the error is EAGAIN. At the end of the stream it returns 0 and no error.
func Receive(fd int, buf []byte) (int, error) { return transfer(unix.SYS_RECVFROM, fd, buf, 0) }

// Send writes as much of data as there is room for. If there is none, the error is EAGAIN.
func Send(fd int, data []byte) (int, error) {
	return transfer(unix.SYS_SENDTO, fd, data, unix.MSG_NOSIGNAL)
}

// SendLast is [Send] before a [Close]. It holds the last segment back, so that the FIN rides on it.
func SendLast(fd int, data []byte) (int, error) {
	return transfer(unix.SYS_SENDTO, fd, data, unix.MSG_NOSIGNAL|unix.MSG_MORE)
}

// Close lets go of a connection. The kernel goes on sending what is left.
func Close(fd int) { unix.RawSyscallNoError(unix.SYS_CLOSE, uintptr(fd), 0, 0) }

func transfer(call uintptr, fd int, data []byte, flags uintptr) (int, error) {
	start := unsafe.Pointer(unsafe.SliceData(data)) //nolint:gosec // The kernel keeps to the slice's length.
	return result(unix.RawSyscall6(call, uintptr(fd), uintptr(start), uintptr(len(data)), flags|unix.MSG_DONTWAIT, 0, 0))
}

func result(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
