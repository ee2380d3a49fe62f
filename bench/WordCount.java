import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * Storm's word count as one would write it in Java: a tuple for each word, acked, and counted in memory.
 *
 * <p>WordCount TEXT RESULT prints the milliseconds from the submit until RESULT holds the top words.
 */
public class WordCount {
  private static final String NAME = "java-word-count";
  private static final int WORKERS = 2;
  private static final int PENDING_LINES = 2000;
  private static final long PATIENCE_MS = 600_000;

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("lines", new Lines(args[0]));
    builder.setBolt("split", new Split(), WORKERS).shuffleGrouping("lines");
    builder
        .setBolt("count", new Count(), WORKERS)
        .fieldsGrouping("split", new Fields("word"))
        .allGrouping("lines", "end");
    builder.setBolt("merge", new Merge(args[1])).globalGrouping("count");
    Config config = new Config();
    config.setNumWorkers(WORKERS);
    config.setMaxSpoutPending(PENDING_LINES);

    long began = System.currentTimeMillis();
    StormSubmitter.submitTopology(NAME, config, builder.createTopology());
    try {
      while (!Files.exists(Path.of(args[1]))) {
        if (System.currentTimeMillis() - began > PATIENCE_MS) {
          throw new IllegalStateException("The word count gave no result.");
        }
        Thread.sleep(20);
      }
      System.out.println(System.currentTimeMillis() - began);
    } finally {
      remove();
    }
  }

  private static void remove() throws Exception {
    try (NimbusClient client = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
      Nimbus.Iface nimbus = client.getClient();
      KillOptions atOnce = new KillOptions();
      atOnce.set_wait_secs(0);
      nimbus.killTopologyWithOpts(NAME, atOnce);
      while (!nimbus.isTopologyNameAllowed(NAME)) {
        Thread.sleep(100);
      }
    }
  }

  private static Stream<Map.Entry<String, Long>> topThree(Map<String, Long> counts) {
    return counts.entrySet().stream().sorted(Map.Entry.<String, Long>comparingByValue().reversed()).limit(3);
  }

  /** Emits each line until it is acked, and then says that the text has ended. */
  static class Lines extends BaseRichSpout {
    private final String file;
    private transient SpoutOutputCollector collector;
    private transient Iterator<String> lines;
    private int unacked;
    private boolean ended;

    Lines(String file) {
      this.file = file;
    }

    @Override
    public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
      try {
        lines = Files.lines(Path.of(file)).iterator();
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }

    @Override
    public void nextTuple() {
      if (lines.hasNext()) {
        String line = lines.next();
        unacked++;
        collector.emit(new Values(line), line);
      } else if (unacked == 0 && !ended) {
        ended = true;
        collector.emit("end", new Values());
      }
    }

    @Override
    public void ack(Object line) {
      unacked--;
    }

    @Override
    public void fail(Object line) {
      collector.emit(new Values(line), line);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("line"));
      declarer.declareStream("end", new Fields());
    }
  }

  static class Split extends BaseBasicBolt {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}]+");

    @Override
    public void execute(Tuple line, BasicOutputCollector collector) {
      Matcher words = WORD.matcher(line.getString(0).toLowerCase(Locale.ROOT));
      while (words.find()) {
        collector.emit(new Values(words.group()));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  static class Count extends BaseBasicBolt {
    private final HashMap<String, Long> counts = new HashMap<>();

    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
      if (tuple.getSourceStreamId().equals("end")) {
        HashMap<String, Long> top = new HashMap<>();
        topThree(counts).forEach(entry -> top.put(entry.getKey(), entry.getValue()));
        collector.emit(new Values(top));
      } else {
        counts.merge(tuple.getString(0), 1L, Long::sum);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("top"));
    }
  }

  /** Writes the result once every counting task has sent its top words. */
  static class Merge extends BaseBasicBolt {
    private final HashMap<String, Long> counts = new HashMap<>();
    private final String file;
    private int heard;

    Merge(String file) {
      this.file = file;
    }

    @Override
    @SuppressWarnings("unchecked")
    public void execute(Tuple top, BasicOutputCollector collector) {
      counts.putAll((Map<String, Long>) top.getValue(0));
      if (++heard < WORKERS) {
        return;
      }
      String text =
          topThree(counts).map(entry -> entry.getKey() + " " + entry.getValue() + "\n").collect(Collectors.joining());
      try {
        Files.move(Files.writeString(Path.of(file + ".part"), text), Path.of(file));
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
