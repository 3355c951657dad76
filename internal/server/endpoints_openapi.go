package server

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"penstock/internal/access"
	"penstock/internal/endpoint"
	"penstock/internal/project"
	"penstock/internal/tabular"
)

// object is a part of the public OpenAPI document, which is made from the project and not from Go types.
type object = map[string]any

func (s *Server) describePublic(w http.ResponseWriter, r *http.Request) {
	grant, paths := access.From(r.Context()), object{}
	served, err := s.endpoints.List(r.Context(), grant)
	if err != nil {
		refuseRows(w, err)
		return
	}
	for _, e := range served {
		for _, format := range endpoint.Formats {
			paths["/v1/pipes/"+url.PathEscape(e.Name)+"."+format] = object{"get": readOperation(e, format)}
		}
	}
	saved := s.endpoints.Project()
	for _, t := range saved.Tables {
		if len(t.Columns) > 0 && len(t.Problems) == 0 && grant.MayAppend(t.Name) {
			paths["/v1/events/"+url.PathEscape(t.Name)] = object{"post": appendOperation(t)}
		}
	}
	failure := record(object{"message": ofType("string"), "hint": ofType("string")}, "message")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{ // the caller has gone
		"openapi":  "3.1.0",
		"info":     object{"title": saved.Name, "version": "1"},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         object{"Failure": failure},
		},
	})
}

func readOperation(e endpoint.Description, format string) object {
	parameters := []object{}
	for _, param := range e.Params {
		parameters = append(parameters, object{"name": param.Name.Value, "in": "query", "required": param.Default == nil, "schema": paramSchema(param)})
	}
	body := object{}
	switch format {
	case "json":
		column := record(object{"name": ofType("string"), "type": ofType("string")}, "name", "type")
		body["schema"] = record(object{"meta": listOf(column), "data": listOf(rowSchema(e.Columns)), "rows": ofType("integer"),
			"statistics": record(object{"elapsed": object{"type": "number", "description": "The seconds that the query took"}}, "elapsed")},
			"meta", "data", "rows", "statistics")
	case "ndjson":
		body["schema"] = rowSchema(e.Columns)
	}
	mediaType, _, _ := strings.Cut(endpoint.MediaTypes[format], ";")
	responses := failures(map[string]string{"400": "A param is missing, unknown or of the wrong type", "403": "The token may not ask this",
		"500": "The query failed", "503": "An error test fails, or an input cannot be read", "504": "The query took too long"})
	responses["200"] = object{"description": "The rows", "content": object{mediaType: body}}
	responses["304"] = object{"description": "The rows are those of the tag in If-None-Match"}
	return described(e.Description, object{"operationId": "read_" + e.Name + "_" + format, "summary": "Read " + e.Name + " as " + strings.ToUpper(format),
		"tags": []string{e.Name}, "parameters": parameters, "responses": responses})
}

func appendOperation(t *project.Table) object {
	fields := object{}
	for _, column := range t.Columns {
		// A row that does not fit is quarantined, so no value makes the request invalid.
		fields[column.Name.Value] = object{"description": column.Type.Value}
	}
	row := record(fields)
	responses := failures(map[string]string{"400": "The body is malformed, and nothing was stored", "403": "The token may not append to this table",
		"413": "The body is too large, and nothing was stored"})
	counts := record(object{"successful_rows": ofType("integer"), "quarantined_rows": ofType("integer")}, "successful_rows", "quarantined_rows")
	responses["200"] = object{"description": "The rows are durable and visible", "content": object{"application/json": object{"schema": counts}}}
	return described(t.Description, object{"operationId": "append_" + t.Name, "summary": "Add rows to " + t.Name, "tags": []string{t.Name},
		"parameters": []object{{"name": "Idempotency-Key", "in": "header", "description": "A body that is sent again under the same key counts once", "schema": ofType("string")}},
		"requestBody": object{"required": true, "content": object{
			"application/x-ndjson": object{"schema": row}, "application/json": object{"schema": listOf(row)}, "text/csv": object{"schema": ofType("string")}}},
		"responses": responses})
}

func described(description string, operation object) object {
	if description != "" {
		operation["description"] = description
	}
	return operation
}

func failures(byStatus map[string]string) object {
	byStatus["401"], byStatus["429"] = "The token is missing or not valid", "Too many requests; see Retry-After"
	responses := object{}
	for status, description := range byStatus {
		responses[status] = object{"description": description, "content": object{"application/json": object{"schema": object{"$ref": "#/components/schemas/Failure"}}}}
	}
	return responses
}

// rowSchema allows any row while the columns are not known.
func rowSchema(columns []tabular.Column) object {
	properties := object{}
	for _, column := range columns {
		schema := columnSchema(column)
		schema["description"], properties[column.Name] = column.Type, schema
	}
	return record(properties)
}
