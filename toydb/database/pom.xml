<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>miniwal-database</artifactId>
  <description>A toy SQL database on the log.</description>

  <properties>
    <miniwal.module>dev.miniwal.database</miniwal.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
            <artifactId>miniwal-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-replication</artifactId>

    </dependency>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-simdisk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
      <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
