package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const workbookRows = `SELECT i AS id, 'customer ' || (hash(i) % 50000) AS customer, ['North', 'South', 'East', 'West'][i % 4 + 1] AS region,
	DATE '2020-01-01' + (hash(i, 1) % 1800)::INTEGER AS day, (hash(i, 2) % 50)::INTEGER AS units, (hash(i, 3) % 100000) / 100 AS price,
	i % 3 = 0 AS paid, md5(i::VARCHAR) AS reference FROM range(200000) t(i)`

// workbooks times 200,000 × 8 cells each way. What is read is the other tool's file, if it is installed.
func workbooks(r *report) {
	writing, reading := filepath.Join(*work, "xlsx-write"), filepath.Join(*work, "xlsx-read")
	for dir, export := range map[string]string{writing: "out/rows.xlsx", reading: "out/rows.parquet"} {
		write(filepath.Join(dir, "penstock.yaml"), "name: workbook\n")
		write(filepath.Join(dir, "pipes/convert.yaml"), "nodes:\n  - file: {from: rows, export: {file: "+export+"}}\n")
		check(os.MkdirAll(filepath.Join(dir, "data"), 0o777))
	}
	bareSQL(writing, "generate.sql", "COPY ("+workbookRows+") TO 'data/rows.parquet'").run()
	workbook := filepath.Join(reading, "data/rows.xlsx")
	if exec.CommandContext(context.Background(), *python, "-c", "import polars, xlsxwriter, pandas, openpyxl").Run() != nil {
		wrote := compare(*rounds, coldRun(writing))[0]
		check(os.Rename(filepath.Join(writing, "out/rows.xlsx"), workbook))
		log.Printf("XLSX: writing took %.2f s and reading %.2f s; there is no ratio, since %s lacks polars, xlsxwriter, pandas or openpyxl",
			wrote.seconds, compare(*rounds, coldRun(reading))[0].seconds, *python)
		return
	}
	got := compare(min(*rounds, 3),
		coldRun(writing),
		trial{dir: writing, command: []string{*python, "-c", "import polars, sys; polars.read_parquet('data/rows.parquet').write_excel(sys.argv[1])", workbook}},
		coldRun(reading),
		trial{dir: reading, command: []string{*python, "-c", "import pandas; pandas.read_excel('data/rows.xlsx', engine='openpyxl')"}})
	r.add("write 200,000 × 8 cells of XLSX", got[0].seconds, "Polars", got[1].seconds, "s", 0.2)
	r.add("read them, and write Parquet", got[2].seconds, "pandas, reading only", got[3].seconds, "s", 0.33)
}
