package main

import (
	"fmt"
	"net/url"
	"os/exec"
	"strings"

	"doorbuster/internal/testing/testenv"
)

// asProgram, as the first argument, makes this binary the doorbuster program: main does what the program's own does.
// No case may have this name.
const asProgram = "as-program"

// program says how to run the doorbuster command on a round's stores.
type program struct {
	binary    string
	args, env []string
}

func (r *round) programFor(on setup) (p program, err error) {
	p = program{binary: r.self, args: []string{asProgram}}
	redis, err := url.Parse(r.redis.URL())
	if err != nil {
		return p, err
	}
	if on.release {
		p.args, redis.Path = nil, "/1" // Today's program runs beside it, on Redis's database 0.
		p.binary, err = r.releaseBinary(r.ctx)
	}
	p.env = []string{"DOORBUSTER_JWT_SECRET=" + tokenSecret, "DOORBUSTER_WEBHOOK_ALLOW_PRIVATE=true"}
	if !on.embedded {
		p.env = append(p.env, "DOORBUSTER_DATABASE_URL="+r.address, "DOORBUSTER_REDIS_URL="+redis.String())
	}
	return p, err
}

// startProgram runs `doorbuster serve` as an operator would, and makes an owner's key.
func (r *round) startProgram(on setup) (err error) {
	if r.program, err = r.programFor(on); err != nil {
		return err
	}
	for range on.serverCount() {
		server, err := testenv.StartProcess(testenv.ProcessOptions{
			Binary: r.program.binary, Args: append(r.program.args, "serve"), Env: r.program.env,
		})
		if err != nil {
			return err
		}
		r.servers = append(r.servers, server)
	}
	key, err := r.command("key", "create", "--name", "benchmark", "--role", "owner").Output()
	if err != nil {
		return fmt.Errorf("make a key: %w", err)
	}
	r.key = strings.TrimSpace(string(key))
	return nil
}

// command is another of the program's commands, on the stores of the round's server.
func (r *round) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, r.program.binary, append(r.program.args, args...)...)
	command.Dir, command.Env = r.servers[0].Dir(), append(testenv.Environment(), r.program.env...)
	return command
}
