<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>miniwal-benchmarks</artifactId>
  <description>Measurements of the log and the database.</description>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-database</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
  </dependencies>
</project>
