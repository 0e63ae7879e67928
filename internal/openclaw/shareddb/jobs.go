package shareddb

import (
	"context"

	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Job is a scheduled job.
type Job struct {
	Name    string
	Agent   string // empty when it has none
	Command bool   // it runs one on the host
	Script  bool   // it runs JavaScript in its agent's Code Mode executor, whether or not Code Mode is on
	Model   string // in place of the agent's
}

const (
	jobRows     = `(SELECT *, iif(json_valid(job_json), job_json, '{}') AS job FROM cron_jobs)`
	runsCommand = `coalesce(payload_kind = 'command' OR job ->> '$.schedule.kind' IN ('on-exit', 'stream'), false)`
	runsScript  = `coalesce(payload_kind = 'script' OR job ->> '$.trigger.script' IS NOT NULL, false)`
)

// JobRunsCode reports whether a job with this id runs a command or a script, even if it is switched off.
func JobRunsCode(ctx context.Context, reader *statedir.Reader, path, id string) (runs bool, err error) {
	db, err := reader.WithTable(ctx, path, "cron_jobs")
	if db == nil {
		return false, err
	}
	const query = `SELECT count(*) > 0 FROM ` + jobRows + `
		WHERE job_id = ? AND (` + runsCommand + ` OR ` + runsScript + `)`
	err = db.QueryRowContext(ctx, query, id).Scan(&runs)
	return runs, statedir.ReadError(path, err)
}

// Jobs lists those that are switched on. One that names no agent is the owner's.
func Jobs(ctx context.Context, reader *statedir.Reader, path, owner string) (jobs []Job, err error) {
	db, err := reader.WithTable(ctx, path, "cron_jobs")
	if db == nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT name, coalesce(agent_id, ''), `+runsCommand+`, `+runsScript+`,
			coalesce(job ->> '$.payload.model', '')
		FROM `+jobRows+` WHERE enabled ORDER BY name`)
	if err != nil {
		return nil, statedir.ReadError(path, err)
	}
	defer rows.Close()
	for rows.Next() {
		var job Job
		if err := rows.Scan(&job.Name, &job.Agent, &job.Command, &job.Script, &job.Model); err != nil {
			return nil, statedir.ReadError(path, err)
		}
		job.Agent = agentOr(owner, job.Agent)
		jobs = append(jobs, job)
	}
	return jobs, statedir.ReadError(path, rows.Err())
}

// JobAgents gives the agents of the jobs that have this id, whether or not they are switched on.
func JobAgents(ctx context.Context, reader *statedir.Reader, path, owner, id string) (agents []string, err error) {
	db, err := reader.WithTable(ctx, path, "cron_jobs")
	if db == nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, "SELECT coalesce(agent_id, '') FROM cron_jobs WHERE job_id = ?", id)
	if err != nil {
		return nil, statedir.ReadError(path, err)
	}
	defer rows.Close()
	for rows.Next() {
		var agent string
		if err := rows.Scan(&agent); err != nil {
			return nil, statedir.ReadError(path, err)
		}
		agents = append(agents, agentOr(owner, agent))
	}
	return agents, statedir.ReadError(path, rows.Err())
}

func agentOr(owner, stored string) string {
	if ident.Blank(stored) {
		return owner
	}
	return ident.NormalizeAgentID(stored)
}
