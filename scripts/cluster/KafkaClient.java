import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka's own client, for topics.mjs. It reads commands from stdin, and answers each with a line. */
public class KafkaClient {
  static final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
  static final Map<String, Producer<byte[], byte[]>> producers = new HashMap<>();
  static final Set<String> inTransaction = new HashSet<>();
  static String broker;

  public static void main(String[] args) throws Exception {
    broker = args[0];
    Admin admin = Admin.create(Map.of("bootstrap.servers", broker));
    for (String line; (line = in.readLine()) != null; ) {
      try {
        perform(admin, line.split(" "));
        System.out.println("done");
      } catch (Exception error) {
        System.out.println(error.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  static void perform(Admin admin, String[] words) throws Exception {
    String topic = words[1];
    switch (words[0]) {
      case "create" -> admin.createTopics(List.of(new NewTopic(topic, Integer.parseInt(words[2]), (short) 1))).all().get();
      case "delete" -> admin.deleteTopics(List.of(topic)).all().get();
      case "grow" -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(Integer.parseInt(words[2])))).all().get();
      case "trim" -> admin.deleteRecords(Map.of(
          new TopicPartition(topic, Integer.parseInt(words[2])), RecordsToDelete.beforeOffset(Long.parseLong(words[3])))).all().get();
      case "produce" -> produce(topic, words[2], words[3], Integer.parseInt(words[4]));
      default -> throw new IllegalArgumentException(words[0]);
    }
    // A producer would remember the topic's id and its number of partitions.
    if (words[0].equals("delete") || words[0].equals("grow")) {
      for (var producer : producers.values()) producer.close();
      producers.clear();
    }
  }

  /** Each message is a line with its partition and, unless it is a tombstone, its value in Base64. */
  static void produce(String topic, String codec, String transaction, int count) throws Exception {
    List<ProducerRecord<byte[], byte[]>> messages = new ArrayList<>();
    while (messages.size() < count) {
      String[] words = in.readLine().split(" ", -1);
      byte[] value = words.length > 1 ? Base64.getDecoder().decode(words[1]) : null;
      byte[] key = messages.size() % 2 == 0 ? null : new byte[] {'k'};
      messages.add(new ProducerRecord<>(topic, Integer.parseInt(words[0]), key, value));
    }
    boolean isTransactional = !transaction.equals("none");
    String name = codec + isTransactional;
    var producer = producers.computeIfAbsent(name, unused -> producer(codec, isTransactional));
    if (isTransactional && inTransaction.add(name)) producer.beginTransaction();
    List<Future<RecordMetadata>> sent = messages.stream().map(producer::send).toList();
    producer.flush();
    for (var answer : sent) answer.get();
    if (!isTransactional || transaction.equals("open")) return;
    inTransaction.remove(name);
    if (transaction.equals("commit")) producer.commitTransaction();
    else producer.abortTransaction();
  }

  static Producer<byte[], byte[]> producer(String codec, boolean isTransactional) {
    Map<String, Object> settings = new HashMap<>(Map.of(
        "bootstrap.servers", broker, "compression.type", codec, "batch.size", 200_000, "linger.ms", 50,
        "retry.backoff.ms", 20, "max.in.flight.requests.per.connection", 1));
    if (isTransactional) settings.put("transactional.id", UUID.randomUUID().toString());
    var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    if (isTransactional) producer.initTransactions();
    return producer;
  }
}
