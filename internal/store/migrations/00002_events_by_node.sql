-- +goose Up
-- These are worked out from the event, so the runs from before have them too.
ALTER TABLE events ADD COLUMN kind TEXT AS (CASE
    WHEN json_type(event, '$.node')      IS NOT NULL THEN 'node'
    WHEN json_type(event, '$.work')      IS NOT NULL THEN 'work'
    WHEN json_type(event, '$.statement') IS NOT NULL THEN 'statement'
    WHEN json_type(event, '$.log')       IS NOT NULL THEN 'log'
    WHEN json_type(event, '$.start')     IS NOT NULL THEN 'start'
END);
-- The node or source that an ending or a line of the log is about.
ALTER TABLE events ADD COLUMN subject TEXT COLLATE NOCASE
    AS (coalesce(event ->> '$.node.name', event ->> '$.log.node', event ->> '$.source', ''));

-- With the run first, a run adds to the end of the index instead of writing a page of it for each node.
CREATE INDEX events_by_subject ON events (run, kind, subject);
DROP INDEX events_by_run;
