<!-- Lets Maven fetch one part of Storm or Kafka with what it needs. scripts/cluster/jars.mjs sets the properties. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sklaim</groupId>
  <artifactId>test-cluster</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.${wanted.project}</groupId>
      <artifactId>${wanted.part}</artifactId>
      <version>${wanted.version}</version>
    </dependency>
  </dependencies>
</project>
