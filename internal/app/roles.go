package app

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
)

// restartPause is how long a role that has failed stays away.
const restartPause = time.Second

// addRole sets up a role, with tasks and sockets of its own. Should it fail later, it alone is stopped and set up again.
func (n *node) addRole(ctx context.Context, name string, setUp func(*node, context.Context) error) error {
	role := n.forRole()
	n.sockets = append(n.sockets, role)
	if err := setUp(role, ctx); err != nil {
		return err
	}
	n.banner = append(n.banner, role.banner...)
	n.addTask(name, func(ctx context.Context) error {
		err := role.run(ctx)
		for ctx.Err() == nil {
			n.log.Error("a role has failed, and starts again", "role", name, "error", err)
			if err = retry.Sleep(ctx, restartPause); err != nil {
				break
			}
			again := n.forRole()
			if err = setUp(again, ctx); err == nil {
				err = again.run(ctx)
			}
			_ = again.Close()
		}
		return err
	})
	return nil
}

// forRole returns a node that shares all with n but its tasks, sockets and banner.
func (n *node) forRole() *node {
	return &node{settings: n.settings, services: n.services, out: n.out, log: n.log, metrics: n.metrics, demo: n.demo, bound: n.bound}
}

// run runs the node's tasks, and closes its sockets after them.
func (n *node) run(ctx context.Context) error {
	defer n.Close()
	return runTasks(ctx, n.tasks)
}

// Close closes the node's sockets.
func (n *node) Close() error {
	for _, s := range n.sockets {
		_ = s.Close() // most are closed already
	}
	return nil
}
