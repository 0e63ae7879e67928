package openclaw

import "context"

// CommandJob is a scheduled job that runs a command on the host.
type CommandJob struct {
	Name  string
	Agent string // empty when it has none
}

// CommandJobs lists those that are switched on.
func (in *Installation) CommandJobs(ctx context.Context) (jobs []CommandJob, err error) {
	path := in.State.Path(SharedDB)
	db, err := in.withTable(ctx, path, "cron_jobs")
	if db == nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT name, coalesce(agent_id, '') FROM cron_jobs WHERE enabled AND (payload_kind = 'command'
		OR iif(json_valid(job_json), job_json ->> '$.schedule.kind', '') IN ('on-exit', 'stream')) ORDER BY name`)
	if err != nil {
		return nil, readError(path, err)
	}
	defer rows.Close()
	for rows.Next() {
		var job CommandJob
		if err := rows.Scan(&job.Name, &job.Agent); err != nil {
			return nil, readError(path, err)
		}
		if !blank(job.Agent) {
			job.Agent = NormalizeAgentID(job.Agent)
		} else if in.Config != nil {
			job.Agent = in.Config.owner
		}
		jobs = append(jobs, job)
	}
	return jobs, readError(path, rows.Err())
}
