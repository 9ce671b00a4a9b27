// Package socket makes the system calls on sockets that never block without telling Go's scheduler.
//
// Package syscall tells it of every call, in case that one blocks. In a process that is otherwise idle,
// this wakes a second thread to watch the first, which is a third of the cost of answering a list request.
// Only Linux has the calls. Elsewhere, [Quiet] changes nothing.
package socket
