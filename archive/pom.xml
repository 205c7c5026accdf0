<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>miniwal-archive</artifactId>
  <description>Archiving, slots, backups, recovery from an archive, and timelines.</description>

  <properties>
    <miniwal.module>dev.miniwal.archive</miniwal.module>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-recovery</artifactId>
    </dependency>
  </dependencies>
</project>
