<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>miniwal-cli</artifactId>
  <description>The miniwal command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-database</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
  </dependencies>
</project>
