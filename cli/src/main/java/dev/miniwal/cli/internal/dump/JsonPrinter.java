package dev.miniwal.cli.internal.dump;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;

/** One JSON object a line. Where {@code pg_get_wal_records_info} has a column for a field, the name is the same. */
final class JsonPrinter implements RecordPrinter {
    private final JsonGenerator json;
    private final boolean hex;

    JsonPrinter(Writer out, boolean hex) throws IOException {
        this.json = new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
                .setRootValueSeparator(null);
        this.hex = hex;
    }

    @Override
    public void print(LogRecord record) throws IOException {
        json.writeStartObject();
        json.writeStringField("start_lsn", record.start().toString());
        json.writeStringField("end_lsn", record.end().toString());
        json.writeStringField("prev_lsn", record.previous().toString());
        json.writeNumberField("xid", record.xid());
        json.writeStringField("resource_manager", record.resourceManagerName());
        json.writeStringField("record_type", record.typeName());
        json.writeNumberField("record_length", record.totalLength());
        json.writeNumberField("main_data_length", record.data().remaining());
        json.writeNumberField("fpi_length", record.imageLength());
        json.writeStringField("description", record.description());
        json.writeArrayFieldStart("blocks");
        for (BlockReference block : record.blocks()) {
            print(block);
        }
        json.writeEndArray();
        if (hex) {
            json.writeStringField("hex", HexFormat.of().formatHex(record.bytes().array()));
        }
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
    }

    private void print(BlockReference block) throws IOException {
        json.writeStartObject();
        json.writeNumberField("id", block.id());
        json.writeNumberField("tablespace", block.tablespace());
        json.writeNumberField("database", block.database());
        json.writeNumberField("relation", block.relation());
        json.writeNumberField("fork", block.fork());
        json.writeNumberField("block", block.blockNumber());
        json.writeNumberField("data_length", block.data().remaining());
        json.writeNumberField("fpi_length", block.imageLength());
        json.writeEndObject();
    }
}
