import type { Root } from 'protobufjs';
import { UnrepeatError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { objectsOf } from '../values.js';

/** The fields of OTLP's export requests that we read. */
const schema = `syntax = "proto3";
message Traces { repeated ResourceSpans resource_spans = 1; }
message ResourceSpans { repeated ScopeSpans scope_spans = 2; }
message ScopeSpans { repeated Span spans = 2; }
message Span {
  bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
  fixed64 start_time_unix_nano = 7; repeated Pair attributes = 9; repeated Event events = 11; Status status = 15;
}
message Event { fixed64 time_unix_nano = 1; string name = 2; repeated Pair attributes = 3; }
message Status { string message = 2; int32 code = 3; }
message Logs { repeated ResourceLogs resource_logs = 1; }
message ResourceLogs { repeated ScopeLogs scope_logs = 2; }
message ScopeLogs { repeated Log log_records = 2; }
message Log {
  fixed64 time_unix_nano = 1; Value body = 5; repeated Pair attributes = 6; bytes trace_id = 9; bytes span_id = 10;
  fixed64 observed_time_unix_nano = 11; string event_name = 12;
}
message Pair { string key = 1; Value value = 2; }
message Value {
  oneof kind {
    string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
    List array_value = 5; Pairs kvlist_value = 6; bytes bytes_value = 7;
  }
}
message List { repeated Value values = 1; }
message Pairs { repeated Pair values = 1; }`;

let root: Root | undefined;

/** An OTLP export request in the form that OTLP/JSON has. With no `signal`, the content decides. */
export async function decodeOtlp(bytes: Uint8Array, signal?: 'traces' | 'logs'): Promise<JsonObject> {
  root ??= (await import('protobufjs')).default.parse(schema).root;
  const decoded = (signal ? [signal] : ['traces', 'logs']).flatMap((each) => {
    const type = (root as Root).lookupType(each === 'traces' ? 'Traces' : 'Logs');
    try {
      return [type.toObject(type.decode(bytes), { longs: String, bytes: String }) as JsonObject];
    } catch {
      return [];
    }
  });
  const request = decoded.find(hasSpans) ?? decoded.at(-1);
  if (!request)
    throw new UnrepeatError('This is not a complete OTLP request in protobuf. Export it again, or as JSON.');
  return request;
}

/** Log records can decode as spans too, but then have no 16-byte id. */
function hasSpans({ resourceSpans }: JsonObject): boolean {
  const scopes = objectsOf(resourceSpans).flatMap(({ scopeSpans }) => objectsOf(scopeSpans));
  return scopes.some(({ spans }) => objectsOf(spans).some(({ traceId }) => String(traceId).length === 24));
}
